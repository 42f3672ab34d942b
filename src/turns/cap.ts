// Decides when agents and bots have caused enough turns in a row.

export interface TurnCount {
  automaticTurns: number;
  isAtCap: boolean;
}

export interface CountedItem {
  /** Null when the provider does not say. */
  causedBy: 'person' | 'machine' | null;
  wasOffered: boolean;
}

/** A topic's count after a turn with these items. A person's item starts it again, and a repeated attempt is free. */
export function countAfterTurn({ automaticTurns, isAtCap }: TurnCount, items: CountedItem[], cap: number): TurnCount {
  if (items.some(({ causedBy }) => causedBy === 'person')) return { automaticTurns: 0, isAtCap: false };
  const isAutomatic = items.some(({ causedBy, wasOffered }) => causedBy === 'machine' && !wasOffered);
  if (!isAutomatic || isAtCap) return { automaticTurns, isAtCap };
  return { automaticTurns: automaticTurns + 1, isAtCap: automaticTurns + 1 >= cap };
}
