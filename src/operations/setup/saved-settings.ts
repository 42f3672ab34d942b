import { existsSync } from 'node:fs';
import { log } from '@clack/prompts';
import {
  type Config,
  type Environment,
  envFilePath,
  givenSettings,
  loadConfig,
  secret,
} from '../../platform/settings/config.js';
import { updateEnvFile } from '../../platform/settings/env-file.js';
import { openSecret } from '../../platform/settings/secrets.js';

/** What each step of `setup` finds, and where it saves its answers. */
export class SavedSettings {
  readonly path: string;

  constructor(private readonly environment: Environment) {
    this.path = envFilePath(environment);
  }

  get all(): Environment {
    return existsSync(this.path) ? givenSettings(this.environment) : this.environment;
  }

  /** Without the apps' credentials, which may be half there, and what needs them. */
  get config(): Config {
    const isCredential = /^(LINEAR_(OAUTH|WEBHOOK|SIGN_IN)|GITHUB_(APP|WEBHOOK|REVIEW|TRIGGERS)|DOORSILL_PUBLIC_URL)/;
    return loadConfig(Object.fromEntries(Object.entries(this.all).filter(([name]) => !isCredential.test(name))));
  }

  /** As `NAME` or `NAME_FILE` gives it. */
  async read(name: string): Promise<string | undefined> {
    const source = secret(this.all, name);
    return 'unset' in source
      ? undefined
      : openSecret(source, log.warn)
          .read()
          .catch(() => undefined);
  }

  isInEnvironment(name: string): boolean {
    return !('unset' in secret(this.environment, name));
  }

  /** A secret that is kept in a file of its own stays there. */
  async save(settings: Record<string, string>): Promise<void> {
    const changes: Record<string, string | undefined> = {};
    for (const [name, value] of Object.entries(settings)) {
      if (this.all[`${name}_FILE`] && (await this.read(name)) === value) continue;
      Object.assign(changes, { [name]: value, [`${name}_FILE`]: undefined });
      const overriding = [name, `${name}_FILE`].find((one) => (this.environment[one]?.trim() || value) !== value);
      if (overriding) log.warn(`${overriding} is set in your environment, which comes before the file. Unset it.`);
    }
    await updateEnvFile(this.path, changes);
  }
}
