export interface SetupFlags {
  publicUrl?: string;
  linear: boolean;
  linearClientId?: string;
  linearClientSecret?: string;
  linearWebhookSecret?: string;
  /** Undefined with neither `--linear-sign-in` nor `--no-linear-sign-in`. */
  linearSignIn?: boolean;
  linearSignInClientId?: string;
  linearSignInClientSecret?: string;
  github: boolean;
  githubOrg?: string;
  githubAppName?: string;
  githubAppId?: string;
  githubPrivateKeyFile?: string;
  githubWebhookSecret?: string;
  callbackPort: number;
  /** Each is undefined with neither its flag nor the one that says no. */
  gateway?: boolean;
  sandbox?: boolean;
  /** False with `--no-agent`. */
  agent?: string | false;
  acp?: string;
  repo?: string[];
}
