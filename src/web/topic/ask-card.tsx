import './cards.css';
import { Check, CircleSlash, MessageCircleQuestion, ShieldQuestion } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Ask } from '../../client/index.js';
import { api } from '../data/client.js';
import { useAction } from '../data/use-action.js';
import { Markdown } from '../text/markdown.js';

/** One question is answered by one press. Several are answered together. Only an option grants a permission. */
export function AskCard({ ask }: { ask: Ask }): ReactNode {
  const { id, questions, permission, state } = ask;
  const [given, setGiven] = useState(questions.map(() => ({ option: '', words: '' })));
  const answering = useAction((answers: string[]) => api.answerAsk(id, answers));
  const answers = ask.answers ?? given.map(({ option, words }) => option || words.trim());
  const isOpen = state === 'open';
  const isComplete = answers.every(Boolean);
  const send = (all: string[]): void => (answering.isPending ? undefined : answering.mutate(all));

  function choose(index: number, option: string): void {
    if (questions.length === 1) send([option]);
    else setGiven(given.with(index, { option, words: '' }));
  }

  const submit = (
    <button className="button primary" aria-disabled={!isComplete}>
      Answer
    </button>
  );
  return (
    <form
      className="card ask"
      data-state={state}
      onSubmit={(event) => {
        event.preventDefault();
        if (isComplete) send(answers);
      }}
    >
      <Heading {...ask} />
      {questions.map(({ text, options }, index) => (
        <fieldset key={index} disabled={!isOpen} aria-label={`Question ${index + 1}`}>
          <Markdown text={text} />
          <div className="options">
            {options.map(({ value, label }, place) => (
              <button
                key={place}
                type="button"
                className="button"
                aria-pressed={answers[index] === value}
                onClick={() => choose(index, value)}
              >
                {answers[index] === value && <Check />}
                {label ?? value}
              </button>
            ))}
          </div>
          {isOpen && !permission && (
            <div className="in-words">
              <input
                aria-label="Answer in words"
                placeholder={options.length > 0 ? 'Or answer in your own words' : 'Your answer'}
                value={given[index]?.words}
                onChange={({ target }) => setGiven(given.with(index, { option: '', words: target.value }))}
              />
              {questions.length === 1 && isComplete && submit}
            </div>
          )}
        </fieldset>
      ))}
      {isOpen && questions.length > 1 && <div>{submit}</div>}
    </form>
  );
}

function Heading({ state, permission, answeredBy }: Ask): ReactNode {
  const open = permission
    ? ([ShieldQuestion, 'Asks for permission'] as const)
    : ([MessageCircleQuestion, 'Needs an answer'] as const);
  const [Icon, text] = {
    open,
    answered: [Check, `Answered by ${answeredBy}`] as const,
    abandoned: [CircleSlash, 'No longer waiting for an answer'] as const,
  }[state];
  return (
    <p className={`ask-heading ${state === 'open' ? 'warn' : 'muted'}`}>
      <Icon /> {text}
    </p>
  );
}
