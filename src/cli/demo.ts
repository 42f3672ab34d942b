export async function demo(_flags: { once?: boolean }): Promise<void> {}
