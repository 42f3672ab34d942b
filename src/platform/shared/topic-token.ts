/** Before the 43 characters of a topic token. */
export const topicTokenPrefix = 'doorsill_topic_';

export const topicTokensInText = /doorsill_topic_[\w-]{43}/g;
