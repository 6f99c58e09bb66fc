"""The measurements that studies are built on."""
