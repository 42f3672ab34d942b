import { shorten } from '../../platform/text.js';

const linearBodyLimit = 250_000;
/** How much is given up to end at a better place. */
const searchBack = 5000;
const fenceRoom = 12;

/** Over Linear's limit, it ends at a paragraph, line or word, with any code block closed and a link to the whole. */
export function fitForLinear(body: string, linkToWhole: string): string {
  if (body.length <= linearBodyLimit) return body;
  const ending = `\n\n[Read the whole reply in Doorsill](${linkToWhole})`;
  const most = shorten(body, linearBodyLimit - ending.length - fenceRoom);
  const end = ['\n\n', '\n', ' '].map((gap) => most.lastIndexOf(gap)).find((index) => index > most.length - searchBack);
  const kept = most.slice(0, end);
  return kept + closingFence(kept) + ending;
}

function closingFence(markdown: string): string {
  let open = '';
  for (const [fence] of markdown.matchAll(/^(?:`{3,10}|~{3,10})/gm)) {
    if (open === '') open = fence;
    else if (fence.startsWith(open)) open = '';
  }
  return open && `\n${open}`;
}
