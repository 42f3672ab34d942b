import type { EpicSummary } from '../client/index.js';
import { childStateWords } from '../platform/shared/epic.js';
import { dollars, paragraphs, shorten, totalInDollars } from '../platform/text.js';
import { callServer } from './call-server.js';
import { type OutputFlags, print, printList, tableText } from './print.js';
import { type ListFlags, readList } from './read-list.js';

export async function list(flags: ListFlags): Promise<void> {
  const epics = await readList('/epics', {}, flags);
  printList(
    epics,
    flags,
    'There is no epic. Delegate a parent issue that has the label which LINEAR_EPIC_LABEL names.',
    [
      ['EPIC', 'STATE', 'COST', 'TITLE', 'SUB-ISSUES'],
      ...epics.map((epic) => [epic.identifier, epic.state, costOf(epic), shorten(epic.title, 50), epic.headline ?? '']),
    ],
  );
}

export async function show(issue: string, flags: OutputFlags): Promise<void> {
  const epic = await callServer((client) => client.getEpic(issue));
  const names = new Map([...epic.issues, epic].map(({ id, identifier }) => [id, identifier]));
  const rows = epic.issues.map((one) => [
    one.identifier,
    childStateWords[one.state],
    (one.parentId !== epic.id && names.get(one.parentId ?? '')) || '',
    one.blockerIds.map((id) => names.get(id) ?? id).join(', '),
    one.pulls.map(({ name }) => name).join(', ') + (one.stackedOn ? ` on ${one.stackedOn}` : ''),
    costOf(one),
    shorten(one.title, 40),
    one.reason,
  ]);
  const table = [['ISSUE', 'STATE', 'UNDER', 'BLOCKED BY', 'PULL REQUESTS', 'COST', 'TITLE', 'WHY'], ...rows];
  const filled = (_cell: string, column: number): boolean => rows.some((row) => row[column] !== '');
  const budget = epic.budgetUsd === null ? '' : ` of a budget of ${dollars(epic.budgetUsd)}`;
  const heading = [
    `${epic.identifier} ${epic.title} (${epic.state})`,
    epic.headline,
    epic.costUsd !== null && `It has cost ${costOf(epic)}${budget}.`,
    epic.hold && `Nothing new starts. ${epic.hold}`,
    epic.trouble && `Doorsill keeps trying: ${epic.trouble}`,
  ];
  const text = paragraphs(heading.filter(Boolean).join('\n'), tableText(table.map((row) => row.filter(filled))).trim());
  print(epic, flags, text);
}

export async function skip(issue: string, child: string): Promise<void> {
  await callServer((client) => client.skipChild(issue, child));
  console.log(`${issue} goes on without ${child}.`);
}

function costOf({ costUsd, hasUnknownCost }: Pick<EpicSummary, 'costUsd' | 'hasUnknownCost'>): string {
  return costUsd === null ? '' : totalInDollars(costUsd, hasUnknownCost);
}
