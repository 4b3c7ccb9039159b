# shellcheck shell=bash
# What the commands in dev/ share. Source it; do not run it.

ROOT=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")
export LAB_HOME=${LAB_HOME:-$HOME/.cache/flink-lab}

die() {
  echo "dev/${0##*/}: $*" >&2
  exit 1
}

((BASH_VERSINFO[0] >= 5)) || die "missing prerequisite: bash 5 or later (this one is $BASH_VERSION)"

step() { printf '\n==> [%3d s] %s\n' "$SECONDS" "$*"; }

# require PROGRAM...: names every one that is missing, not only the first.
require() {
  local program missing=()
  local -A hint=(
    [java]="a JDK, 17 or later (Debian: default-jdk-headless)"
    [javac]="a JDK, 17 or later (Debian: default-jdk-headless)"
    [mvn]="Maven 3.8 or later (Debian: maven)"
    [micromamba]="it installs Kubernetes, Helm and Flink from conda-forge; see the Mamba project's manual"
    [buildah]="it builds images without Docker (Debian: buildah)"
    [apt-get]="the local cluster runs on Debian"
  )
  for program; do
    command -v "$program" >/dev/null || missing+=("$program${hint[$program]:+: ${hint[$program]}}")
  done
  ((${#missing[@]} == 0)) || die "missing prerequisites:$(printf '\n  - %s' "${missing[@]}")"
}

require_jdk_17() {
  local version
  version=$(javac -version 2>&1 | sed -n 's/^javac \([0-9]*\).*/\1/p')
  ((version >= 17)) || die "missing prerequisite: a JDK, 17 or later (this one is $version)"
}

# Takes further programs to require, so that one message names them all.
# shellcheck disable=SC2120
require_cluster_prerequisites() {
  require java javac micromamba apt-get unshare nsenter "$@"
  require_jdk_17
  ((EUID == 0)) || die "missing prerequisite: root, because the local cluster creates namespaces and cgroups"
}

# conda_env DIRECTORY PACKAGE...: an interrupted installation leaves no directory that looks finished.
conda_env() {
  [[ -d $1/conda-meta ]] && return
  micromamba create -y -q -c conda-forge -p "$@" || {
    rm -rf "$1"
    die "could not install ${*:2} from conda-forge"
  }
}

# Points kubectl and helm at the local cluster, whatever the caller's environment says.
use_local_cluster() {
  unset "${!HELM_KUBE@}" HELM_NAMESPACE KUBERNETES_MASTER
  eval "$("$ROOT/dev/cluster" env)"
}

maven() { mvn -B --no-transfer-progress -f "$ROOT/pom.xml" "$@"; }

# Builds what the images need, unless a calling command has built it already.
build() {
  [[ -n ${BATON_BUILT:-} ]] || maven -q package -Dmaven.test.skip -pl submitter,operator,webhook,cli,examples/ledger-job -am
  export BATON_BUILT=1
}

# content_tag DIRECTORY: an image tag that changes exactly when the files do.
content_tag() {
  (cd "$1" && find . -type f -print0 | LC_ALL=C sort -z | xargs -0 sha256sum | sha256sum | sed -E 's/^(.{12}).*/dev-\1/')
}

# install_chart REPOSITORY TAG [HELM_ARGUMENT...]
install_chart() {
  helm upgrade --install baton "$ROOT/helm/baton" --namespace baton-system --create-namespace --wait --timeout 5m \
    --set-string "image.repository=$1,image.tag=$2,image.pullPolicy=IfNotPresent" "${@:3}"
}

# The linters, and what the chart's unit tests run: Helm, and Lua for the Argo CD health check.
use_lint_tools() {
  conda_env "$LAB_HOME/linters" shellcheck actionlint lua kubernetes-helm
  export PATH=$LAB_HOME/linters/bin:$PATH
}
