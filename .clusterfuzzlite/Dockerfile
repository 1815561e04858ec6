FROM gcr.io/oss-fuzz-base/base-builder-rust
COPY . $SRC/bloomcheck
WORKDIR $SRC/bloomcheck
COPY .clusterfuzzlite/build.sh $SRC/
