name: Release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+*"]

permissions:
  contents: read

jobs:
  test:
    uses: ./.github/workflows/ci.yaml

  publish:
    needs: test
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    permissions:
      contents: write # the release page
      packages: write # the image and the chart
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 17
      - uses: azure/setup-helm@v4
      - uses: docker/setup-buildx-action@v3
      - uses: docker/login-action@v3
        with:
          registry: ghcr.io
          username: ${{ github.actor }}
          password: ${{ github.token }}
      - name: Name the release
        run: |
          {
            echo "VERSION=${GITHUB_REF_NAME#v}"
            echo "IMAGE=ghcr.io/${GITHUB_REPOSITORY,,}"
            echo "CHARTS=oci://ghcr.io/${GITHUB_REPOSITORY_OWNER,,}/charts"
          } >>"$GITHUB_ENV"
      - name: Build
        run: |
          mvn -B --no-transfer-progress versions:set -DnewVersion="$VERSION" -DgenerateBackupPoms=false
          mvn -B --no-transfer-progress package -Dmaven.test.skip -pl submitter,operator,webhook,cli -am
          dev/sync-crd --check
          dev/stage
          helm/package "$VERSION" "$IMAGE" target
      # The image goes first, so that no published chart names one that is missing.
      - name: Publish the image
        run: |
          docker buildx build --push --platform linux/amd64,linux/arm64 --tag "$IMAGE:$VERSION" \
            --label "org.opencontainers.image.source=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" \
            --label "org.opencontainers.image.revision=$GITHUB_SHA" \
            --label "org.opencontainers.image.version=$VERSION" .
      - name: Publish the chart
        run: helm push "target/baton-$VERSION.tgz" "$CHARTS"
      - name: Publish the release page
        env:
          GH_TOKEN: ${{ github.token }}
          PRERELEASE: ${{ contains(github.ref_name, '-') }}
        run: |
          gh release create "$GITHUB_REF_NAME" "target/baton-$VERSION.tgz" cli/target/kubectl-baton.tar.gz helm/argocd-health.lua \
            --verify-tag --generate-notes --prerelease="$PRERELEASE" \
            --notes "\`helm install baton $CHARTS/baton --version $VERSION --namespace baton-system --create-namespace --wait\`"
