export interface SetupFlags {
  publicUrl?: string;
  linear: boolean;
  linearClientId?: string;
  linearClientSecret?: string;
  linearWebhookSecret?: string;
  github: boolean;
  githubOrg?: string;
  githubAppName?: string;
  githubAppId?: string;
  githubPrivateKeyFile?: string;
  githubWebhookSecret?: string;
  callbackPort: number;
  /** False with `--no-agent`. */
  agent?: string | false;
}
