# Temporal's native module needs glibc, so not Alpine.
FROM node:22-bookworm-slim AS build
WORKDIR /app
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts
COPY . .
RUN npm run build && npm prune --omit dev --ignore-scripts

FROM node:22-bookworm-slim
# The Temporal client trusts the system's certificates, not Node's.
RUN apt-get update && apt-get install --yes --no-install-recommends ca-certificates && rm -rf /var/lib/apt/lists/*
WORKDIR /app
COPY --from=build /app/package.json ./
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/dist dist
COPY --from=build /app/migrations migrations
RUN chmod +x dist/cli/main.js && ln -s /app/dist/cli/main.js /usr/local/bin/doorsill
ENV NODE_ENV=production DOORSILL_HOST=0.0.0.0 DOORSILL_WORKER_PORT=7420
USER node
EXPOSE 7420
HEALTHCHECK --start-period=30s CMD ["node", "-e", "fetch('http://127.0.0.1:7420/readyz').then(({ ok }) => process.exit(ok ? 0 : 1))"]
ENTRYPOINT ["doorsill"]
CMD ["serve"]
