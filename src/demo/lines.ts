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
