import { useState } from 'react';
import { useSearchParams } from 'wouter';

/** What is typed into a field whose search is kept in the address, so that Back and a reload find it again. */
export function useSearchText(parameter: string): [typed: string, setTyped: (text: string) => void] {
  const kept = useSearchParams()[0].get(parameter) ?? '';
  const [field, setField] = useState({ kept, typed: kept });
  // The address can change by itself, as when a link leads to the same page.
  if (field.kept !== kept) setField({ kept, typed: kept });
  return [field.typed, (typed) => setField({ kept, typed })];
}
