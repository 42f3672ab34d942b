import type { ReactNode } from 'react';

/** Words that were also written for a terminal. What is between backticks shows as code, and no other markup counts. */
export function Sentence({ text }: { text: string }): ReactNode {
  return text
    .split(/(?<!`)`([^`\n]+)`(?!`)/)
    .map((part, index) => (index % 2 === 1 ? <code key={index}>{part}</code> : part));
}
