// Which checks a branch's rules ask for. A check that has not reported is in no list of a commit's, so only they can say.
import { z } from 'zod';
import { ifRefused } from '../../platform/failures.js';
import { outsideText } from '../../platform/fields.js';
import { Remembered } from '../../platform/remember.js';
import type { Tally } from '../reader.js';
import type { GitHub } from './client.js';
import { ConditionalReads } from './conditional.js';
import * as shapes from './shapes.js';

export interface RequiredCheck {
  name: string;
  /** Set if only this App's counts. */
  appId?: string;
}

export type ReadRequired = (repo: string, base: string | undefined, tally?: Tally) => Promise<RequiredCheck[]>;

const rememberMs = 60_000;
const appId = shapes.dispensable(shapes.id);
const rule = z.object({
  parameters: shapes.dispensable(
    z.object({ required_status_checks: z.array(z.object({ context: outsideText, integration_id: appId })) }),
  ),
});
const protectedBranch = z.object({
  protection: shapes.dispensable(
    z.object({
      required_status_checks: z.object({
        enforcement_level: z.string().optional(),
        contexts: z.array(outsideText),
        checks: z.array(z.object({ context: outsideText, app_id: appId })).default([]),
      }),
    }),
  ),
});

/** From rulesets and from the older branch protection. GitHub refuses either on a plan that lacks it. */
export function requiredChecksReader(github: GitHub): ReadRequired {
  const remembered = new Remembered<RequiredCheck[]>(rememberMs);

  async function read(repo: string, base: string, tally?: Tally): Promise<RequiredCheck[]> {
    const [reads, name] = [new ConditionalReads(github, repo, {}, tally), encodeURIComponent(base)];
    const rules = await reads.all(`/rules/branches/${name}`, z.array(rule)).catch(ifRefused([]));
    const branch = await reads.get(`/branches/${name}`, protectedBranch).catch(ifRefused(undefined));
    const older = branch?.protection?.required_status_checks;
    return [
      ...rules
        .flatMap(({ parameters }) => parameters?.required_status_checks ?? [])
        .map(({ context, integration_id }) => ({ name: context, appId: integration_id })),
      ...(older && older.enforcement_level !== 'off' ? older.contexts : []).map((context) => ({
        name: context,
        // -1 stands for any App.
        appId: older?.checks.find((one) => one.context === context && one.app_id !== '-1')?.app_id,
      })),
    ];
  }

  return async (repo, base, tally) => (base ? remembered.get(`${repo} ${base}`, () => read(repo, base, tally)) : []);
}
