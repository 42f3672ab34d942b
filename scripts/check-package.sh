#!/bin/sh
# Installs Doorsill outside the checkout, from its tarball and from a git URL, and plays the demo with each.
set -eu
checkout=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

check() {
  mkdir "$scratch/$1"
  cd "$scratch/$1"
  echo '{ "type": "module" }' > package.json
  npm install --no-audit --no-fund --prefer-offline --loglevel error "$2"
  for tool in typescript tsx vite; do
    if [ -e "node_modules/$tool" ]; then echo "The package brings $tool along." && exit 1; fi
  done
  test -s node_modules/doorsill/dist/client/index.d.ts
  node --input-type module -e "import { DoorsillClient } from 'doorsill'; new DoorsillClient('', '');"
  npx doorsill demo --once
}

# A commit of the files as they stand, so that work in progress is checked too.
git init --quiet --bare "$scratch/repo.git"
snapshot() { git --git-dir "$scratch/repo.git" --work-tree "$checkout" -c user.name=check -c user.email=check@example.com "$@"; }
snapshot add --all
snapshot commit --quiet --no-gpg-sign --message Snapshot
(check git "git+file://$scratch/repo.git") > "$scratch/git.log" 2>&1 &
from_git=$!

(cd "$checkout"; npm pack --silent --pack-destination "$scratch"; check tarball "$scratch"/doorsill-*.tgz) > "$scratch/tarball.log" 2>&1 &
from_tarball=$!

status=0
report() {
  if wait "$2"; then echo "The demo passes from a $1 install."; else cat "$scratch/$1.log" && status=1; fi
}
report tarball "$from_tarball"
report git "$from_git"
exit $status
