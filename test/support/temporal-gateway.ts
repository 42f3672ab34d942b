import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { connect, createSecureServer } from 'node:http2';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { scratchFolder } from './scratch-folder.js';

/** Puts TLS and an API key in front of a Temporal server, as Temporal Cloud has. */
export async function temporalGateway(temporalAddress: string, apiKey: string) {
  const folder = scratchFolder();
  const subject = '-subj /CN=localhost -addext subjectAltName=DNS:localhost -addext basicConstraints=CA:FALSE';
  const request = `req -x509 -newkey rsa:2048 -nodes -days 1 -keyout key.pem -out cert.pem ${subject}`;
  execFileSync('openssl', request.split(' '), { cwd: folder, stdio: 'ignore' });
  const [key, cert] = ['key.pem', 'cert.pem'].map((file) => readFileSync(join(folder, file)));

  const temporal = connect(`http://${temporalAddress}`);
  const gateway = createSecureServer({ key, cert }).on('stream', (stream, headers) => {
    stream.on('error', () => {});
    if (headers.authorization !== `Bearer ${apiKey}`) {
      const refusal = { 'content-type': 'application/grpc', 'grpc-status': '16', 'grpc-message': 'Wrong API key' };
      return stream.respond(refusal, { endStream: true });
    }
    const call = temporal.request({ ...headers, ':scheme': 'http' }).on('error', () => stream.destroy());
    let trailers = {};
    call.on('trailers', (received) => (trailers = received));
    call.on('response', (answer) => {
      if (stream.destroyed) return;
      const endStream = 'grpc-status' in answer;
      stream.respond(answer, { endStream, waitForTrailers: !endStream });
      if (!endStream) call.pipe(stream).on('wantTrailers', () => stream.sendTrailers(trailers));
    });
    stream.on('close', () => call.close()).pipe(call);
  });
  await once(gateway.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    gateway.close();
    temporal.destroy();
  });
  return {
    TEMPORAL_ADDRESS: `127.0.0.1:${(gateway.address() as AddressInfo).port}`,
    TEMPORAL_TLS_SERVER_NAME: 'localhost',
    TEMPORAL_TLS_SERVER_CA_CERT_PATH: join(folder, 'cert.pem'),
    TEMPORAL_API_KEY: apiKey,
  };
}
