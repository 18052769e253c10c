"""From a walk to a route: keyframes, the surveyed path, its turns and its weak stretches."""
