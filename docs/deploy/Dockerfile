# From the project's root: docker build -f docs/deploy/Dockerfile -t daka .
FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -o /daka ./cmd/daka && mkdir /data

FROM scratch
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /daka /daka
COPY --from=build --chown=65532:65532 /data /data
# SQLite may write temporary files there.
COPY --from=build --chown=65532:65532 /data /tmp
USER 65532:65532
ENV DAKA_DATA=/data DAKA_ADDR=:8080
VOLUME /data
EXPOSE 8080
ENTRYPOINT ["/daka"]
CMD ["serve"]
