import { trackerProvider } from './provider.js';

/** One browser's attempt at OAuth with PKCE. */
export interface SignInAttempt {
  redirectUri: string;
  verifier: string;
}

/** A provider that people can sign in with. */
export interface IdentityProvider {
  provider: typeof trackerProvider;
  authorizeUrl(attempt: SignInAttempt, state: string): string;
  /** The person who was given this code, if they may enter. */
  findMember(attempt: SignInAttempt, code: string): Promise<{ id: string; displayName: string } | undefined>;
}
