import type { TestProject } from 'vitest/node';
import { type Services, startServices } from './services.js';

declare module 'vitest' {
  interface ProvidedContext {
    services: Services;
  }
}

export default async function setup(project: TestProject) {
  const services = await startServices();
  project.provide('services', { postgresUrl: services.postgresUrl, temporalAddress: services.temporalAddress });
  return () => services.stop();
}
