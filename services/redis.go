package services

import (
	"fmt"
	"time"

	"github.com/redis/go-redis/v9"

	"daka/services/board"
	"daka/services/lock"
)

// lockLease is how long the jobs stand still after the node that ran them dies.
const lockLease = 4 * time.Second

func (a *App) openBoards(config Config) error {
	if config.RedisURL == "" {
		a.Boards, a.Locks = board.NewMemory(), lock.NewLocal()
		return nil
	}
	options, err := redis.ParseURL(config.RedisURL)
	if err != nil {
		return fmt.Errorf("--redis: %w", err)
	}
	// Without this, a hung server costs each call about 20 s, whatever its context says.
	options.ContextTimeoutEnabled = true
	client := redis.NewClient(options)
	a.closers = append(a.closers, client.Close)
	a.Boards = board.NewRedis(client, a.Installation.ID)
	a.Locks = lock.NewRedis("daka:"+a.Installation.ID+":lock:", lockLease, client)
	return nil
}
