//go:build linux

package main

import (
	"context"
	"fmt"
	"log"
	"time"
)

// grant times the command that grants today to the whole city, where few have checked in yet, and then its reversal.
func (r *run) grant(ctx context.Context) error {
	today := r.campaign.Today(time.Now()).String()
	for _, step := range []struct{ name, reverse string }{{"Granting a day", "false"}, {"Reversing a granted day", "true"}} {
		state, err := r.app.DB.BoardState(ctx, r.campaign.ID)
		if err != nil {
			return err
		}
		err = r.timeAmidCheckins(ctx, step.name+", until the boards show it", func() error {
			started := time.Now()
			command := r.copy.command(ctx, "grant", "--day", today, "--reason", "受台风影响，全市中小学停课一天", "--reverse="+step.reverse)
			output, err := command.Output()
			if err != nil {
				return fmt.Errorf("running the command: %w", err)
			}
			log.Printf("%s", output)
			r.results.add(step.name+": the command", "s", time.Since(started).Seconds())
			r.results.add(step.name+": the command's CPU", "s", (command.ProcessState.UserTime() + command.ProcessState.SystemTime()).Seconds())
			return r.awaitGenerationAfter(ctx, state.Generation)
		})
		if err != nil {
			return err
		}
	}
	return nil
}
