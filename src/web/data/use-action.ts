import { useMutation, type UseMutationResult } from '@tanstack/react-query';
import { toast } from '../parts/toasts.js';
import { describeError } from './client.js';
import { refreshAll } from './refresh.js';

interface Options {
  /** What to say when it has worked. */
  done?: string;
  /** The caller shows a failure beside its cause, so no toast does. */
  showsError?: boolean;
}

/** Something that a person does. Whatever comes of it, the page is then read again. */
export function useAction<Result, Input = void>(
  act: (input: Input) => Promise<Result>,
  { done, showsError }: Options = {},
): UseMutationResult<Result, Error, Input> {
  return useMutation({
    mutationFn: (input: Input) => act(input),
    onSuccess: () => done && toast(done),
    onError: (error) => showsError ?? toast(describeError(error), 'bad'),
    onSettled: refreshAll,
  });
}
