import { Refusal } from '../platform/failures.js';
import type { StatusUpdate } from '../status/update.js';

export interface Question {
  text: string;
  options: { value: string; label?: string }[];
}

export interface Ask {
  id: string;
  topicId: string;
  agent: string;
  questions: Question[];
  /** A request for permission. Its turn waits for the answer, and only an option answers it. */
  permission: boolean;
  state: 'open' | 'answered' | 'abandoned';
  /** One for each question, or a single free text for all of them. */
  answers: string[] | null;
  answeredBy: string | null;
  createdAt: string;
}

/** The questions as a message's text, for wherever options cannot be buttons. */
export function askText(questions: Question[]): string {
  return questions
    .map(({ text, options }) => {
      const lines = options.map(({ value, label }) =>
        label && label !== value ? `- ${value}: ${label}` : `- ${value}`,
      );
      return [text, lines.join('\n')].filter(Boolean).join('\n\n');
    })
    .join('\n\n');
}

/** The value of the option that `said` names exactly, by its value or its label. */
export function chosenOption({ options }: Question, said: string): string | undefined {
  const same = (text: string | undefined): boolean => text?.toLowerCase() === said.trim().toLowerCase();
  return (options.find(({ value }) => same(value)) ?? options.find(({ label }) => same(label)))?.value;
}

/** What a person said, with options by their values. Refuses what cannot be an answer to this ask. */
export function readAnswers({ questions, permission }: Ask, said: string[]): string[] {
  if (said.length !== questions.length && said.length !== 1) {
    throw new Refusal('invalid', `answers: Give one for each of the ${questions.length} questions, or one for all.`);
  }
  return said.map((text, index) => {
    const question = said.length === questions.length ? questions[index] : undefined;
    const option = question && chosenOption(question, text);
    if (option !== undefined || !permission) return option ?? text;
    const values = question?.options.map(({ value }) => value).join(', ');
    throw new Refusal('invalid', `answers: A request for permission takes one of its options: ${values}.`);
  });
}

/** The answer as a message. It repeats the questions, for an agent that no longer has them in mind. */
export function answerText({ questions }: Ask, answers: string[]): string {
  const quoted = ({ text }: Question): string => text.replace(/^/gm, '> ');
  if (answers.length !== questions.length) return [...questions.map(quoted), ...answers].join('\n\n');
  return questions.map((question, index) => `${quoted(question)}\n\n${answers[index]}`).join('\n\n');
}

/** The ask as its origins are shown it. Options can be buttons only where there is one question. */
export function questionUpdate(askId: string, questions: Question[], isPermission?: boolean): StatusUpdate {
  const [only] = questions.length === 1 ? questions : [];
  const options = only?.options.length ? only.options : undefined;
  return {
    cause: `ask/${askId}`,
    kind: 'question',
    body: options && only ? only.text : askText(questions),
    detail: { askId, options, ...(isPermission && { isPermission }) },
  };
}
