# Gives the workers Chromium, for retailers with `render = true`:
# docker compose -f deploy/compose.yaml -f deploy/compose.chromium.yaml up --build
x-chromium: &chromium
  image: pricebuster-chromium
  # Its sandbox needs privileges that the container does not have, so the container takes its place.
  environment: { PRICEBUSTER_CHROMIUM_SANDBOX: "off" }
  # Clears away the child processes of a Chromium that has ended.
  init: true

services:
  worker:
    <<: *chromium
    build: { context: .., dockerfile: deploy/Dockerfile, target: chromium, args: [PB_WARNINGS_AS_ERRORS] }

  solo-worker: *chromium
