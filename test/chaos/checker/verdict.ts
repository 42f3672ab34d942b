export type Verdict = Record<'lost' | 'repeated' | 'stuck' | 'strayed' | 'answered 500', string[]>;

export const noFindings = (): Verdict => ({ lost: [], repeated: [], stuck: [], strayed: [], 'answered 500': [] });

export const isClean = (findings: Record<string, string[]>): boolean => Object.values(findings).flat().length === 0;
