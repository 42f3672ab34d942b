import { randomUUID } from 'node:crypto';
import { anthropicFaults, geminiFaults, openAiFaults } from './faults.js';
import { type Dialect, sendEvents, sendJson, type Step, tokensPerAnswer } from './step.js';

const newId = (prefix: string) => `${prefix}_${randomUUID().replaceAll('-', '')}`;
const { inputTokens, outputTokens, cachedTokens } = tokensPerAnswer;
const promptTokens = inputTokens + cachedTokens;

function anthropicBlocks({ think, text, call }: Step) {
  return [
    think && [
      { type: 'thinking', thinking: '', signature: '' },
      { type: 'thinking_delta', thinking: think },
      { type: 'signature_delta', signature: 'c2ln' },
    ],
    text && [
      { type: 'text', text: '' },
      { type: 'text_delta', text },
    ],
    call && [
      { type: 'tool_use', id: newId('toolu'), name: call.name, input: {} },
      { type: 'input_json_delta', partial_json: JSON.stringify(call.input) },
    ],
  ].filter((block) => Array.isArray(block));
}

const anthropicMessages: Dialect = {
  path: /\/messages$/,
  faults: anthropicFaults,
  answer(step, { model, stream }, response) {
    const usage = { input_tokens: inputTokens, output_tokens: outputTokens, cache_read_input_tokens: cachedTokens };
    const message = { id: newId('msg'), type: 'message', role: 'assistant', model, usage };
    if (!stream)
      return sendJson(response, { ...message, content: [{ type: 'text', text: step.text }], stop_reason: 'end_turn' });
    sendEvents(response, [
      { type: 'message_start', message: { ...message, content: [], stop_reason: null } },
      ...anthropicBlocks(step).flatMap(([block, ...deltas], index) => [
        { type: 'content_block_start', index, content_block: block },
        ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
        { type: 'content_block_stop', index },
      ]),
      { type: 'message_delta', delta: { stop_reason: step.call ? 'tool_use' : 'end_turn' }, usage },
      { type: 'message_stop' },
    ]);
  },
};

function responsesCall({ name, input, namespace }: NonNullable<Step['call']>) {
  const call = { call_id: newId('call') };
  if (name === 'tool_search') return { ...call, type: 'tool_search_call', execution: 'client', arguments: input };
  if (typeof input === 'string') return { ...call, type: 'custom_tool_call', name, input };
  return { ...call, type: 'function_call', name, namespace, arguments: JSON.stringify(input) };
}

const openAiResponses: Dialect = {
  path: /\/responses$/,
  faults: openAiFaults,
  answer({ text, call }, _request, response) {
    const id = newId('resp');
    const item = { type: 'message', id: newId('msg'), role: 'assistant', content: [] };
    const usage = {
      input_tokens: promptTokens,
      input_tokens_details: { cached_tokens: cachedTokens },
      output_tokens: outputTokens,
      total_tokens: promptTokens + outputTokens,
    };
    const said = [
      { type: 'response.output_item.added', output_index: 0, item },
      { type: 'response.output_text.delta', output_index: 0, item_id: item.id, content_index: 0, delta: text },
      {
        type: 'response.output_item.done',
        output_index: 0,
        item: { ...item, content: [{ type: 'output_text', text }] },
      },
    ];
    sendEvents(response, [
      { type: 'response.created', response: { id } },
      ...(text ? said : []),
      ...(call ? [{ type: 'response.output_item.done', output_index: text ? 1 : 0, item: responsesCall(call) }] : []),
      { type: 'response.completed', response: { id, usage } },
    ]);
  },
};

const chatCompletions: Dialect = {
  path: /\/chat\/completions$/,
  faults: openAiFaults,
  answer({ think, text, call }, { model }, response) {
    const chunk = { id: newId('chatcmpl'), object: 'chat.completion.chunk', model };
    const calls = call && [
      {
        index: 0,
        id: newId('call'),
        type: 'function',
        function: { name: call.name, arguments: JSON.stringify(call.input) },
      },
    ];
    const delta = { role: 'assistant', reasoning_content: think, content: text, tool_calls: calls };
    sendEvents(response, [
      { ...chunk, choices: [{ index: 0, delta, finish_reason: null }] },
      {
        ...chunk,
        choices: [{ index: 0, delta: {}, finish_reason: call ? 'tool_calls' : 'stop' }],
        usage: {
          prompt_tokens: promptTokens,
          prompt_tokens_details: { cached_tokens: cachedTokens },
          completion_tokens: outputTokens,
          total_tokens: promptTokens + outputTokens,
        },
      },
      '[DONE]',
    ]);
  },
};

const geminiContent: Dialect = {
  path: /:(streamG|g)enerateContent$/,
  faults: geminiFaults,
  answer({ think, text, call }, _request, response, path) {
    const parts = [
      think && { text: think, thought: true },
      text && { text },
      call && { functionCall: { name: call.name, args: call.input } },
    ].filter(Boolean);
    const answer = {
      candidates: [{ content: { role: 'model', parts }, finishReason: 'STOP' }],
      usageMetadata: {
        promptTokenCount: promptTokens,
        cachedContentTokenCount: cachedTokens,
        candidatesTokenCount: outputTokens,
      },
    };
    if (path.endsWith(':generateContent')) sendJson(response, answer);
    else sendEvents(response, [answer]);
  },
};

export const dialects = [anthropicMessages, openAiResponses, chatCompletions, geminiContent];
