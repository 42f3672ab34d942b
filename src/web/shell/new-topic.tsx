import { type ReactNode, useState } from 'react';
import { useLocation } from 'wouter';
import { api } from '../data/client.js';
import { topicPath, useHomeChannels } from '../data/queries.js';
import { readStored, store } from '../data/stored.js';
import { useDraft } from '../data/use-draft.js';
import { AgentField } from '../parts/fields.js';
import { type Fields, FormDialog } from '../parts/form-dialog.js';
import { WorkFields, workOf } from '../parts/work-fields.js';
import { MessageField } from '../topic/message-field.js';
import { useMe } from './me.js';

const choicesOf = (field: Fields) => ({ agent: field('agent'), name: field('name'), ...workOf(field) });

export function NewTopic({ onClose }: { onClose: () => void }): ReactNode {
  const [path, navigate] = useLocation();
  const homes = useHomeChannels();
  const key = `draft:${useMe().handle}:new-topic:choices`;
  const readChoices = (): Partial<ReturnType<typeof choicesOf>> => readStored(key, {});

  const draft = useDraft('new-topic', (id) => {
    const home = homes.find(({ agent }) => agent.handle === readChoices().agent);
    store(key, undefined);
    navigate(home ? topicPath({ id, channelId: home.id }) : `/topics/${id}`);
    onClose();
  });
  // With nothing written, the channel that is open is a better guess than an old choice.
  const [kept] = useState(() => (draft.text || readChoices().name ? readChoices() : {}));
  const agent = kept.agent || homes.find(({ id }) => path.includes(id))?.agent.handle;

  function start(field: Fields): Promise<void> {
    const options = { ...workOf(field), mustBeNew: true };
    return draft.send((text, requestId) => api.startTopic(field('agent'), field('name'), text, requestId, options));
  }

  return (
    <FormDialog
      title="New topic"
      verb="Start topic"
      submit={start}
      onChange={(field) => store(key, choicesOf(field))}
      onClose={onClose}
    >
      {/* A default counts only among the options that a select is first given. */}
      <AgentField key={String(homes.length > 0)} label="With" name="agent" among={homes} defaultValue={agent} />
      <label>
        Topic
        <input
          name="name"
          required
          maxLength={100}
          defaultValue={kept.name}
          placeholder="What is it about?"
          autoComplete="off"
          data-first
        />
      </label>
      <div className="composer-box tall">
        <MessageField draft={draft} label="First message" />
      </div>
      <WorkFields repos={kept.repos} profile={kept.profile} />
    </FormDialog>
  );
}
