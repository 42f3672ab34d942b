// What many of the API's answers are made of.
import { z } from 'zod';

export const text = z.string();
export const id = z.uuid();
export const time = z.iso.datetime({ offset: true });
export const kind = z.enum(['issue', 'pull_request']);
export const topic = z.object({ id, name: text, channelId: id }).meta({ id: 'Topic' });
