import type { RequestHandler } from 'express';
import helmet from 'helmet';

const own = ["'self'"];
const none = ["'none'"];

/** A page loads and runs only what Doorsill serves, and no string can be given to the DOM as markup. */
export const securityHeaders: RequestHandler = helmet({
  contentSecurityPolicy: {
    useDefaults: false,
    directives: {
      defaultSrc: none,
      scriptSrc: own,
      styleSrc: own,
      fontSrc: own,
      imgSrc: own,
      connectSrc: own,
      baseUri: own,
      formAction: none,
      frameAncestors: none,
      requireTrustedTypesFor: ["'script'"],
      trustedTypes: none,
    },
  },
  referrerPolicy: { policy: 'same-origin' },
  xFrameOptions: { action: 'deny' },
  // That is for whatever ends TLS, which knows what else the host serves.
  strictTransportSecurity: false,
});
