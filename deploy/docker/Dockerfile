# From the top of the repository: docker build -f deploy/docker/Dockerfile -t arcv-indexer .
FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG VERSION=dev
RUN CGO_ENABLED=0 go build -trimpath -ldflags "-X main.version=$VERSION" -o /image/arcv-indexer ./cmd/arcv-indexer \
 && install -d -o 65532 -g 65532 /image/data \
 && install -d -m 1777 /image/tmp \
 && install -D -m 644 /etc/ssl/certs/ca-certificates.crt /image/etc/ssl/certs/ca-certificates.crt

FROM scratch
COPY --from=build /image /
USER 65532:65532
WORKDIR /data
VOLUME /data
# A published port needs every interface, so the container refuses to start without ARCV_API_TOKEN or ARCV_PUBLIC.
ENV ARCV_LISTEN=0.0.0.0:8080
EXPOSE 8080
ENTRYPOINT ["/arcv-indexer"]
CMD ["run"]
