// An agent hears of an artifact once, in one topic. This decides which, when several of its topics want to.

/** A topic's wish to hear of one artifact, through one agent. */
export interface Interest {
  topicId: string;
  /** The artifact is the topic's own work. */
  isOwn: boolean;
  /** The agent's subscription, if it hears of the artifact in this topic. If not, the wish is shadowed. */
  subscriptionId: string | null;
}

export interface Arrangement {
  hearing: Interest | undefined;
  shadowed: Interest[];
}

/** The topic that owns the artifact hears of it. Between equals, one that hears already goes on, and else the first. */
export function arrange(interests: Interest[]): Arrangement {
  const rank = ({ isOwn, subscriptionId }: Interest): number => (isOwn ? 2 : 0) + (subscriptionId ? 1 : 0);
  const ranked = interests.toSorted((a, b) => rank(b) - rank(a));
  return { hearing: ranked[0], shadowed: shadowsOf(ranked, ranked[0]) };
}

/** One for each topic but the one that hears. */
export function shadowsOf(interests: Interest[], hearing: Interest | undefined): Interest[] {
  const byTopic = new Map(interests.map((one) => [one.topicId, one]));
  return [...byTopic.values()].filter(({ topicId }) => topicId !== hearing?.topicId);
}

/** What each of two agents is left with when one topic, or with no `topicId` all of them, passes between them. */
export function passInterests(
  giver: Interest[],
  taker: Interest[],
  topicId?: string,
): { giver: Arrangement; taker: Arrangement; leavingId: string | null } {
  const moving = giver.filter((one) => topicId === undefined || one.topicId === topicId);
  return {
    giver: arrange(giver.filter((one) => !moving.includes(one))),
    taker: arrange([...taker, ...moving]),
    leavingId: moving.find(({ subscriptionId }) => subscriptionId)?.subscriptionId ?? null,
  };
}
