import type { App, Installation, Json, User } from './records.js';
import type { World } from './world.js';

/** The same record is told differently by each. */
export type Medium = 'rest' | 'webhook';

export function userShape(world: World, user: User | null, medium: Medium = 'rest'): Json | null {
  if (!user) return null;
  const login = medium === 'webhook' ? user.webhookLogin : user.login;
  const url = `${world.apiUrl}/users/${encodeURIComponent(login)}`;
  return {
    login,
    id: user.id,
    node_id: user.nodeId,
    type: user.type,
    site_admin: false,
    gravatar_id: '',
    avatar_url: `${world.webUrl}/avatars/${user.id}`,
    html_url: `${world.webUrl}/${encodeURIComponent(login)}`,
    url,
    followers_url: `${url}/followers`,
    following_url: `${url}/following{/other_user}`,
    gists_url: `${url}/gists{/gist_id}`,
    starred_url: `${url}/starred{/owner}{/repo}`,
    subscriptions_url: `${url}/subscriptions`,
    organizations_url: `${url}/orgs`,
    repos_url: `${url}/repos`,
    events_url: `${url}/events{/privacy}`,
    received_events_url: `${url}/received_events`,
  };
}

export function profileShape(world: World, user: User): Json {
  return {
    ...userShape(world, user),
    user_view_type: 'public',
    ...Object.fromEntries(
      ['name', 'company', 'blog', 'location', 'email', 'hireable', 'bio'].map((key) => [key, null]),
    ),
    ...Object.fromEntries(['public_repos', 'public_gists', 'followers', 'following'].map((key) => [key, 0])),
    created_at: world.createdAt,
    updated_at: world.createdAt,
  };
}

export function appShape(world: World, app: App | undefined): Json | null {
  if (!app) return null;
  return {
    id: app.id,
    node_id: `A_${app.id}`,
    slug: app.slug,
    name: app.slug,
    owner: userShape(world, world.user('app-makers', 'Organization')),
    description: '',
    external_url: world.webUrl,
    html_url: `${world.webUrl}/apps/${app.slug}`,
    permissions: app.permissions,
    events: app.events,
    created_at: world.createdAt,
    updated_at: world.createdAt,
  };
}

export function installationShape(world: World, { id, app, owner, permissions, events, reported }: Installation): Json {
  return {
    id,
    app_id: app.id,
    app_slug: app.slug,
    account: userShape(world, owner),
    target_id: owner.id,
    target_type: owner.type,
    repository_selection: 'selected',
    access_tokens_url: `${world.apiUrl}/app/installations/${id}/access_tokens`,
    repositories_url: `${world.apiUrl}/installation/repositories`,
    html_url: `${world.webUrl}/settings/installations/${id}`,
    permissions,
    events,
    single_file_name: null,
    suspended_by: null,
    suspended_at: null,
    created_at: world.createdAt,
    updated_at: world.createdAt,
    ...reported,
  };
}
