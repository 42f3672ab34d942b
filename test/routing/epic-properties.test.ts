// Plays random plans, edits and orders of events against the rules, and judges them by a model of its own.
import fc from 'fast-check';
import { assert, expect, test } from 'vitest';
import { decideEpic } from '../../src/routing/epics/epic.js';
import type { GraphNode } from '../../src/routing/epics/graph.js';
import { graphOf, idle, node, pull } from '../support/epic-nodes.js';

const index = fc.nat(30);
const edits = {
  add: (world, a) => world.nodes.push(node(`E-${world.nodes.length}`, { priority: 1 + (a % 5) })),
  addUnder: (world, a) => world.nodes.push(node(`E-${world.nodes.length}`, { parentId: world.at(a).issue.id })),
  link: (world, a, b) =>
    a % world.nodes.length !== b % world.nodes.length && world.at(a).issue.blockerIds.push(world.at(b).issue.id),
  unlink: (world, a) => world.at(a).issue.blockerIds.pop(),
  remove: (world, a) => (world.at(a).issue.state = 'removed'),
  moveOut: (world, a) => (world.at(a).issue.parentId = null),
  complete: (world, a) => (world.at(a).issue.state = 'completed'),
  cancel: (world, a) => (world.at(a).issue.state = 'cancelled'),
  reopen: (world, a) => (world.at(a).issue.state = 'open'),
  assign: (world, a) => (world.at(a).issue.takenBy = 'Ada'),
  stop: (world) => (world.isStopped = !world.isStopped),
  deliver: (world, a) => world.among(a, 'asked', { start: 'made', topic: { ...idle, hasWork: true } }),
  open: (world, a) => world.among(a, 'made', { topic: idle, pulls: [pull('open')] }),
  merge: (world, a) => world.among(a, 'made', { topic: idle, pulls: [pull('merged')] }),
  park: (world, a) => world.among(a, 'made', { topic: { ...idle, isParked: true } }),
};
const step = fc.tuple(fc.constantFrom(...Object.keys(edits), 'deliver', 'merge', 'merge'), index, index);

class World {
  nodes: GraphNode[] = [];
  starts: string[] = [];
  isStopped = false;

  constructor(
    blockers: number[][],
    readonly concurrency: number,
  ) {
    for (const [at, others] of blockers.entries())
      this.nodes.push(node(`E-${at}`, { blockerIds: at === 0 ? [] : others.map((other) => `E-${other % at}`) }));
  }

  at = (at: number) => this.nodes[at % this.nodes.length];
  byId = (id: string | null) => this.nodes.find(({ issue }) => issue.id === id);
  under = (id: string) => this.nodes.filter(({ issue }) => issue.parentId === id && issue.state !== 'removed');
  below = (id: string): GraphNode[] => this.under(id).flatMap((one) => [one, ...this.below(one.issue.id)]);
  above = (one?: GraphNode): GraphNode[] => (one ? [one, ...this.above(this.byId(one.issue.parentId))] : []);

  among(at: number, start: string, fields: object): void {
    const those = this.nodes.filter((one) => one.start === start);
    if (those.length > 0) Object.assign(those[at % those.length], fields);
  }

  /** Whether an issue may no longer hold anything up, in the plainest terms. */
  isOut(one: GraphNode): boolean {
    const { id, state } = one.issue;
    if (state === 'completed' || state === 'removed' || one.pulls[0]?.state === 'merged') return true;
    if (!this.below('root').includes(one)) return state === 'cancelled';
    if (this.above(one).some(({ isSkipped }) => isSkipped)) return true;
    return this.under(id).length > 0 && this.under(id).every((child) => this.isOut(child));
  }

  /** Does what the workflow would, and checks each start. */
  advance() {
    const decide = () =>
      decideEpic(graphOf(this.nodes), { concurrency: this.concurrency, isStopped: this.isStopped, stacks: false });
    const { starts, children } = decide();
    const busy = children.filter(({ state }) => state === 'working' || state === 'in_review').length;
    assert.isAtMost(starts.length, this.isStopped ? 0 : Math.max(this.concurrency - busy, 0));
    for (const { id } of starts) {
      const one = this.byId(id);
      const blockers = this.above(one).flatMap(({ issue }) =>
        issue.blockerIds.map(this.byId).filter((blocker) => !this.below(issue.id).includes(blocker)),
      );
      assert.notInclude(this.starts, id);
      assert.deepEqual([one.issue.state, one.issue.takenBy, this.under(id)], ['open', null, []]);
      assert.isEmpty(blockers.filter((blocker) => !this.isOut(blocker)));
      this.starts.push(id);
      one.start = 'asked';
    }
    return decide();
  }

  /** Does only what the epic says that it waits for. Fails if it says nothing, or that is not enough. */
  finish(): void {
    this.isStopped = false;
    for (let round = 0; round < 300; round++) {
      const { isFinished, refusal, inDoubt, children } = this.advance();
      if (isFinished) return;
      const awaited = children.flatMap(({ id, state, waitsFor }) => [
        ...(['working', 'in_review', 'taken'].includes(state) ? [id] : []),
        ...waitsFor.filter((other) => !children.some((child) => child.id === other)),
      ]);
      const ring = refusal?.match(/E-\d+/g) ?? [];
      assert.isNotEmpty([...ring, ...inDoubt, ...awaited]);
      if (refusal) for (const id of ring) for (const one of this.above(this.byId(id))) one.issue.blockerIds = [];
      else if (inDoubt[0]) this.byId(inDoubt[0]).isSkipped = true;
      else this.byId(awaited[0]).issue.state = 'completed';
    }
    throw new Error('The epic did not end.');
  }
}

const plans = fc.array(fc.array(index, { maxLength: 3 }), { minLength: 1, maxLength: 14, size: 'max' });
const concurrency = fc.integer({ min: 1, max: 4 });

test('with no edits, each child starts exactly once and after its blockers, in whatever order they finish', () => {
  const work = fc.array(fc.tuple(fc.constantFrom('deliver', 'open', 'merge'), index), { maxLength: 60, size: 'max' });
  const property = fc.property(plans, concurrency, work, (blockers, atOnce, events) => {
    const world = new World(blockers, atOnce);
    world.advance();
    for (const [event, at] of events) {
      edits[event](world, at);
      // Events that come together are decided on once.
      if (at % 3 !== 0) world.advance();
    }
    world.finish();
    expect(world.starts.toSorted()).toEqual(world.nodes.map(({ issue }) => issue.id).toSorted());
  });
  fc.assert(property, { seed: 18, numRuns: 150 });
});

test('under any edits, none starts twice or early, and the epic ends once it has what it says it waits for', () => {
  const steps = fc.array(step, { maxLength: 40, size: 'max' });
  const property = fc.property(plans, concurrency, steps, (blockers, atOnce, events) => {
    const world = new World(blockers, atOnce);
    for (const [event, a, b] of events) {
      edits[event](world, a, b);
      if (b % 3 !== 0) world.advance();
    }
    world.finish();
    const isLeftOut = (one) =>
      world.above(one).some(({ isSkipped, issue }) => isSkipped || issue.state === 'cancelled');
    const open = world.below('root').filter((one) => world.under(one.issue.id).length === 0 && !world.isOut(one));
    expect(open.filter((one) => !isLeftOut(one))).toEqual([]);
  });
  fc.assert(property, { seed: 18, numRuns: 250 });
});
