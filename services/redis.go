package services

import (
	"fmt"
	"time"

	"github.com/redis/go-redis/v9"

	"daka/services/platform/lock"
	"daka/services/platform/redisurl"
	"daka/services/storage/boardstore"
)

// lockLease is how long the jobs pause after the server that ran them dies.
const lockLease = 4 * time.Second

// openBoards opens the board store and the locks: in Redis if it is configured, and otherwise in the process.
func (a *App) openBoards(config Config) error {
	if config.RedisURL == "" {
		a.Boards = boardstore.NewMemory()
		a.Locks = lock.NewLocal()
		return nil
	}
	clients, err := connectRedis(a, "--redis", config.RedisCA, config.RedisURL)
	if err != nil {
		return err
	}
	a.Boards = boardstore.NewRedis(clients[0], a.Installation.ID)
	if len(config.RedlockURLs) > 0 {
		if clients, err = connectRedis(a, "--redlock", config.RedisCA, config.RedlockURLs...); err != nil {
			return err
		}
	}
	a.Locks = lock.NewRedis("daka:"+a.Installation.ID+":lock:", lockLease, clients...)
	return nil
}

// connectRedis is no method, to keep go-redis's types out of App: every package that can reach them takes seconds longer to compile.
func connectRedis(app *App, flag, caFile string, addresses ...string) ([]redis.UniversalClient, error) {
	var clients []redis.UniversalClient
	for _, address := range addresses {
		client, err := redisurl.Open(address, caFile)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", flag, err)
		}
		app.closers = append(app.closers, client.Close)
		clients = append(clients, client)
	}
	return clients, nil
}
