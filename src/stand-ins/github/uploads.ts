import { randomBytes, randomUUID } from 'node:crypto';
import { type Response, Router } from 'express';

interface Upload {
  bytes: Buffer;
  contentType: string;
  isPrivate: boolean;
}

const SIGNED_FOR_MS = 300_000;

/** Files that people drop into a comment. No token opens a private repository's: only a signed link does. */
export class Uploads {
  readonly #files = new Map<string, Upload>();
  readonly #signatures = new Map<string, { id: string; expiresAt: number }>();

  constructor(private readonly webUrl: string) {}

  /** Returns the URL that the comment then holds. Only an image or a video goes without its name. */
  add(upload: Upload, name: string): string {
    const isMedia = /^(image|video)\//.test(upload.contentType);
    const id = isMedia ? randomUUID() : String(this.#files.size + 1);
    this.#files.set(id, upload);
    return `${this.webUrl}/user-attachments/${isMedia ? `assets/${id}` : `files/${id}/${encodeURIComponent(name)}`}`;
  }

  sign(id: string): string {
    const jwt = randomBytes(12).toString('hex');
    this.#signatures.set(jwt, { id, expiresAt: Date.now() + SIGNED_FOR_MS });
    return `${this.webUrl}/private-user-images/1/1-${id}.png?jwt=${jwt}`;
  }

  get routes(): Router {
    const redirect = (id: string, response: Response): void => {
      if (this.#files.get(id)?.isPrivate === false) response.redirect(this.sign(id));
      else response.sendStatus(404);
    };
    return Router()
      .get('/user-attachments/assets/:id', ({ params }, response) => redirect(params.id, response))
      .get('/user-attachments/files/:id/:name', ({ params }, response) => redirect(params.id, response))
      .get('/private-user-images/1/:name', ({ query: { jwt } }, response) => {
        const signature = typeof jwt === 'string' ? this.#signatures.get(jwt) : undefined;
        const file = signature && signature.expiresAt > Date.now() && this.#files.get(signature.id);
        if (file) response.type(file.contentType).end(file.bytes);
        else response.sendStatus(404);
      });
  }
}
