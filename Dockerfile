# One image for `alidade serve`, `alidade worker` and `alidade run`. See docs/workers.md.
FROM node:24-bookworm-slim AS build
WORKDIR /source
COPY . .
RUN npm ci && npm run build && mkdir /tarballs && npm pack --workspaces --ignore-scripts --pack-destination /tarballs

FROM node:24-bookworm-slim
RUN --mount=from=build,source=/tarballs,target=/tarballs \
  npm install --prefix /opt/alidade /tarballs/*.tgz && npm cache clean --force
ENV PATH=/opt/alidade/node_modules/.bin:$PATH
# Mounted beneath the installation, a project's plugins find `@alidade/core`.
RUN install -d -o node -g node /opt/alidade/project
WORKDIR /opt/alidade/project
USER node
ENTRYPOINT ["alidade"]
