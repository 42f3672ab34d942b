// Decides who hears of what a write made, since its topic can change hands while the provider is being called.

export interface WriteSetting {
  writerId: string;
  /** The writer served the topic when it asked for the write. */
  asTopicAgent: boolean;
  /** As it is now. Null for a write that was made outside any topic. */
  topic: { agentId: string; writerCanSee: boolean } | null;
}

/** The work of a topic's agent follows the topic. A guest keeps its own for as long as it is there. */
export function chooseListener({ writerId, asTopicAgent, topic }: WriteSetting): string {
  if (!topic) return writerId;
  return asTopicAgent || !topic.writerCanSee ? topic.agentId : writerId;
}
