"""More topic models for topictk. Each subpackage is a plugin with one backend."""
