import type { IncomingMessage, ServerResponse } from 'node:http';

/** For each endpoint of each process. Nearly all real webhooks are small, so large ones cannot crowd them out. */
const atOnce = { small: 1000, large: 16 } as const;
const smallBytes = 128 * 1024;

export const capacityInWords = `${atOnce.small}, and ${atOnce.large} more that are over ${smallBytes / 1024} KiB`;

/** Bounds the memory that webhooks take, signed or not. What it returns says whether there is room for one more. */
export function endpointCapacity(): (request: IncomingMessage, response: ServerResponse) => boolean {
  const inside = { small: 0, large: 0 };
  return (request, response) => {
    const size = Number(request.headers['content-length']) <= smallBytes ? 'small' : 'large';
    if (inside[size] >= atOnce[size]) return false;
    inside[size] += 1;
    response.once('close', () => (inside[size] -= 1));
    return true;
  };
}
