import * as prompts from '@clack/prompts';
import { messageOf } from '../../platform/failures.js';
import { OperatorError } from '../../platform/operator-error.js';

export interface Question {
  message: string;
  /** The flag that answers it, and that flag's value if it was passed. */
  flag: string;
  given: string | undefined;
  /** What the settings already say. It stands if it passes the check. */
  known?: string;
  suggestion?: string;
  isSecret?: boolean;
}

export const atTerminal = (): boolean => Boolean(process.stdin.isTTY && process.stdout.isTTY);

/** Takes the answer from its flag, the settings or the person. `check` throws to refuse one, and a person is asked again. */
export async function ask<Answer>(
  question: Question,
  check: (text: string) => Answer | Promise<Answer>,
): Promise<Answer> {
  const { flag, given, known, suggestion } = question;
  let text = given ?? known ?? (atTerminal() ? undefined : suggestion);
  for (; ; text = undefined) {
    text ??= await prompt(question);
    try {
      return await check(text.trim());
    } catch (error) {
      if (given !== undefined) throw new OperatorError(`${flag}: ${messageOf(error)}`);
      if (!atTerminal()) throw new OperatorError(`${messageOf(error)} Pass ${flag} to replace it.`);
      prompts.log.error(messageOf(error));
    }
  }
}

/** `otherwise` is the answer of a bare Enter, and of a script. */
export async function confirm(message: string, otherwise: boolean): Promise<boolean> {
  return atTerminal() ? unlessCancelled(await prompts.confirm({ message, initialValue: otherwise })) : otherwise;
}

async function prompt({ message, flag, suggestion, isSecret }: Question): Promise<string> {
  if (!atTerminal()) throw new OperatorError(`There is no terminal to ask at. Pass ${flag}.`);
  const answer = isSecret
    ? await prompts.password({ message })
    : await prompts.text({ message, placeholder: suggestion, defaultValue: suggestion });
  return unlessCancelled(answer) ?? '';
}

function unlessCancelled<Value>(answer: Value): Exclude<Value, symbol> {
  if (prompts.isCancel(answer))
    throw new OperatorError('Stopped. Finished steps are saved: run `doorsill setup` to go on.');
  return answer as Exclude<Value, symbol>;
}
