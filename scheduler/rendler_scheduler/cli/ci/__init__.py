"""`rendler ci`: a job of GitHub Actions or GitLab CI."""
