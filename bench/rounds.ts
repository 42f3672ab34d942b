/** Runs the contenders in turn, each round starting with the next, so that drift and order favour none. */
export async function interleave<Name extends string, Sample>(
  { warmUp, rounds }: { warmUp: number; rounds: number },
  contenders: Record<Name, () => Promise<Sample>>,
): Promise<Record<Name, Sample[]>> {
  const names = Object.keys(contenders) as Name[];
  const samples = Object.fromEntries(names.map((name) => [name, [] as Sample[]])) as Record<Name, Sample[]>;
  for (let round = 0; round < warmUp + rounds; round += 1) {
    for (const place of names.keys()) {
      const name = names[(round + place) % names.length]!;
      const sample = await contenders[name]();
      if (round >= warmUp) samples[name].push(sample);
    }
  }
  return samples;
}
