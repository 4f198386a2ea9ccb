#!/bin/sh
# share-keys FOLDER ROLES makes the CURVE keys that FOLDER lacks, and copies what each role needs to ROLES/<role>.
set -eu
pricebuster keygen "$1"
cd "$1"
cp broker.key frontend.pub worker.pub "$2/broker"
cp frontend.key broker.pub "$2/frontend"
cp worker.key broker.pub "$2/worker"
