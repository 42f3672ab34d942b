import type { ReactNode } from 'react';
import { useLocation } from 'wouter';
import { api } from '../data/client.js';
import { topicPath, useHomeChannels } from '../data/queries.js';
import { useDraft } from '../data/use-draft.js';
import { AgentField } from '../parts/fields.js';
import { type Fields, FormDialog } from '../parts/form-dialog.js';
import { WorkFields, workOf } from '../parts/work-fields.js';
import { MessageField } from '../topic/message-field.js';

export function NewTopic({ onClose }: { onClose: () => void }): ReactNode {
  const [path, navigate] = useLocation();
  const homes = useHomeChannels();
  const here = homes.find(({ id }) => path.includes(id));
  const draft = useDraft('new-topic');

  async function start(field: Fields): Promise<void> {
    const [agent, name] = [field('agent'), field('name')];
    const { topicId } = await draft.send((text, requestId) =>
      api.startTopic(agent, name, text, requestId, workOf(field)),
    );
    navigate(topicPath(await api.getTopic(topicId)));
  }

  return (
    <FormDialog title="New topic" verb="Start topic" submit={start} onClose={onClose}>
      <AgentField label="With" name="agent" among={homes} defaultValue={here?.agent.handle} />
      <label>
        Topic
        <input name="name" required maxLength={100} placeholder="What is it about?" autoComplete="off" data-first />
      </label>
      <div className="composer-box tall">
        <MessageField draft={draft} label="First message" />
      </div>
      <WorkFields />
    </FormDialog>
  );
}
