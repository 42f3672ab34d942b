import type { TestProject } from 'vitest/node';
import { createTemplate } from './scratch-database.js';
import { type Services, startServices } from './services.js';

declare module 'vitest' {
  interface ProvidedContext {
    services: Services;
    /** The name of a migrated database. */
    template: string;
  }
}

export default async function setup(project: TestProject) {
  const services = await startServices();
  project.provide('services', { postgresUrl: services.postgresUrl, temporalAddress: services.temporalAddress });
  project.provide('template', await createTemplate(services.postgresUrl));
  return () => services.stop();
}
