/** SQL over `topics`: the title of its issue, or else of the first thing that it watches. */
export const topicTitleSql = `coalesce((SELECT title FROM issues WHERE topic_id = topics.id), (
  SELECT snapshot #>> '{fields,title}' FROM agent_forge_subscriptions JOIN forge_artifact_cursors cursor ON cursor.id = cursor_id
  WHERE topic_id = topics.id ORDER BY created_at LIMIT 1))`;
