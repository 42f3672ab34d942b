const FOR_SERVERS = /^(PATH|TMPDIR|(DY)?LD_LIBRARY_PATH)$/;
const FOR_INSTALLERS =
  /^(HOME|USER|LANG|LC_\w+|XDG_\w+|(CONDA|MAMBA)(RC|_\w+)|NPM_(CONFIG_\w+|TOKEN)|NODE_EXTRA_CA_CERTS|(HTTPS?|ALL|NO)_PROXY|SSL_CERT_(FILE|DIR)|(CURL|REQUESTS)_CA_BUNDLE)$/i;

/** No secrets, and no `PG*` or `TEMPORAL_*` to redirect a server. Its log is in English, because we read it. */
export function serverEnvironment(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return { ...matching(env, FOR_SERVERS), LC_ALL: 'C' };
}

/** An installer also needs its own settings and the way to the network. */
export function installerEnvironment(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return { ...matching(env, FOR_SERVERS), ...matching(env, FOR_INSTALLERS) };
}

function matching(env: NodeJS.ProcessEnv, names: RegExp): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(env).filter(([name]) => names.test(name)));
}
