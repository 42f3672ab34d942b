/** What the people say. The agent's script takes its cues from the same words. */
export const lines = {
  title: 'Accents break product links',
  description: '"Crème Brûlée" is at /cr-me-br-l-e. It should be at /creme-brulee.',
  answer: 'Spell it out',
  review: 'Nearly there.',
  reviewComment: 'ß has no accent to strip, so "Weißbier" gives /wei-bier. Spell it ss.',
  followUp: 'Thanks! What went in, in the end?',
  longRequest: 'Now run the slow job over the whole catalogue.',
} as const;

/** The epic's sub-issues. The last is blocked by the others, and its code imports theirs. */
export const epicParts = {
  tax: { title: 'Add tax to a price', description: 'The rate is 20%.' },
  euros: { title: 'Write a price in euros', description: 'Prices are kept in cents.' },
  label: { title: 'Put the price on the label', description: 'It is with tax, and in euros.' },
} as const;
