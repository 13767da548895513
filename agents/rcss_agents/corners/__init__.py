"""The corner-kick advisor (Akiyama and others 2016): cluster the opponents, and pick a formation for each cluster."""
